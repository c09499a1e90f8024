/* <linux/kfd_ioctl.h> wants this header, which Debian ships under another name. */
#include <libdrm/drm.h>
