/* --help */
#pragma once

#include <stdio.h>

void help_show(FILE *out);
