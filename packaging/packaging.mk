# The ways out of the build tree: install, the self-contained executable, the tarball and recipes.
# Only PREFIX is taken from the environment, where names such as DATADIR have other meanings.
PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
SYSCONFDIR = $(if $(filter /usr /usr/,$(PREFIX)),,$(PREFIX))/etc
DOCDIR = $(DATADIR)/doc/gpurun
MODULEDIR = $(DATADIR)/modulefiles
BASH_COMPLETION_DIR = $(DATADIR)/bash-completion/completions
ZSH_COMPLETION_DIR = $(DATADIR)/zsh/site-functions
FISH_COMPLETION_DIR = $(DATADIR)/fish/vendor_completions.d

.PHONY: install uninstall static dist recipes

# The path of the site's file is compiled in, and compiled again when it changes.
SITE_FILE_OBJECTS := $(foreach kind,obj pic static,$(BUILD)/$(kind)/src/settings/site_file.o)
$(SITE_FILE_OBJECTS): OWN_CPPFLAGS += -DGPURUN_SYSCONFDIR='"$(SYSCONFDIR)"'
$(SITE_FILE_OBJECTS): $(BUILD)/sysconfdir

$(BUILD)/sysconfdir: FORCE
	@mkdir -p $(@D)
	@echo "$(SYSCONFDIR)" | cmp -s - $@ || echo "$(SYSCONFDIR)" >$@

DOCUMENTS := $(wildcard *.md) $(shell find docs examples -type f)

# What is installed: the source, the destination and the mode. Both targets below go through it.
define each_file
$(call $1,$(BUILD)/gpurun,$(BINDIR)/gpurun,755)
$(call $1,$(BUILD)/$(SONAME),$(LIBDIR)/$(SONAME),644)
$(call $1,$(BUILD)/libgpurun.a,$(LIBDIR)/libgpurun.a,644)
$(call $1,include/gpurun.h,$(INCLUDEDIR)/gpurun.h,644)
$(call $1,gpurun/gpurun.1,$(DATADIR)/man/man1/gpurun.1,644)
$(call $1,completions/gpurun.bash,$(BASH_COMPLETION_DIR)/gpurun,644)
$(call $1,completions/_gpurun,$(ZSH_COMPLETION_DIR)/_gpurun,644)
$(call $1,completions/gpurun.fish,$(FISH_COMPLETION_DIR)/gpurun.fish,644)
$(call $2,packaging/gpurun.pc.in,$(LIBDIR)/pkgconfig/gpurun.pc,644)
$(call $2,packaging/modulefile.in,$(MODULEDIR)/gpurun/$(VERSION),644)
$(foreach name,$(DOCUMENTS),
$(call $1,$(name),$(DOCDIR)/$(name),$(shell test -x $(name) && echo 755 || echo 644)))
endef

sed_text = $(subst |,\|,$(subst &,\&,$1))
FILL = sed $(foreach name,VERSION BINDIR LIBDIR INCLUDEDIR DATADIR,\
                     -e "s|@$(name)@|$(call sed_text,$($(name)))|")

copy = install -D -m $3 $1 "$(DESTDIR)$2"
fill = $(FILL) $1 | $(call copy,/dev/stdin,$2,$3)
remove = rm -f "$(DESTDIR)$2"

# Some shells leave the tilde in PREFIX=~/.local as it is.
check_prefix = $(if $(filter-out /%,$(firstword $(PREFIX))),\
                    $(error PREFIX is '$(PREFIX)', but it must start with a slash))

install: all
	$(check_prefix)
	$(call each_file,copy,fill)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libgpurun.so"

uninstall:
	$(check_prefix)
	$(call each_file,remove,remove)
	rm -f "$(DESTDIR)$(LIBDIR)/libgpurun.so"
	for own in "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(MODULEDIR)/gpurun"; do \
	    test ! -d "$$own" || find "$$own" -type d -empty -delete; done

static: $(BUILD)/gpurun-static

$(BUILD)/static/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -DGPURUN_STATIC

# static.c stands in for what cannot be linked statically.
$(BUILD)/gpurun-static: RUNPATH_FLAGS :=
$(BUILD)/gpurun-static: $(call objects,static,$(COMMAND_SOURCES) packaging/static.c)
	$(LINK) -static -Wl,--wrap=dlopen,--wrap=getpwuid \
	    $(filter-out -ludev,$(call ask_pkg_config,--static --libs))

TARBALL_NAME := gpurun-$(VERSION).tar.gz
TARBALL = $(BUILD)/$(TARBALL_NAME)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=gpurun-$(VERSION)/ -o $(BUILD)/$(TARBALL_NAME) HEAD

# The arguments are the template, its directory under recipes/, and its name there.
define write_recipe
install -D -m 644 "$(TARBALL)" $(BUILD)/recipes/$2/$(TARBALL_NAME)
$(FILL) -e "s|@SHA256@|$$(sha256sum <"$(TARBALL)" | cut -d ' ' -f 1)|" $1 >$(BUILD)/recipes/$2/$3
endef

# A recipe holds the tarball's checksum, so the tarball cannot hold it ready-made.
recipes: $(if $(filter file,$(origin TARBALL)),dist)
	$(call write_recipe,packaging/spack/package.py,spack/packages/gpurun,package.py)
	cp packaging/spack/repo.yaml $(BUILD)/recipes/spack
	$(call write_recipe,packaging/easybuild/gpurun.eb,easybuild,gpurun-$(VERSION)-GCCcore-13.3.0.eb)
