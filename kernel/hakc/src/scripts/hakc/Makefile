# SPDX-License-Identifier: GPL-2.0-only
# The two plugins, the tool that checks the policy, and the list of modules for Makefile.modules.
# They are built with $(CC), as a plugin must match the clang that loads it.

plugin-objs := $(patsubst %.cpp,%.o,$(notdir $(wildcard $(srctree)/$(src)/[A-Z]*.cpp)))
always-y := hakc.so kernel-layout.so hakc-policy inline.bc modules.mk
targets += $(plugin-objs) hakc-policy.o kernel-layout.o

quiet_cmd_hakc_cxx = HOSTCXX $@
      cmd_hakc_cxx = $(CC) -std=c++17 -O1 -fPIC -fno-exceptions -Wall -Wextra -Werror \
		-isystem $(shell llvm-config-14 --includedir) -Wp,-MMD,$(depfile) -c -o $@ $<
$(obj)/%.o: $(src)/%.cpp FORCE
	$(call if_changed_dep,hakc_cxx)

quiet_cmd_hakc_ld = HOSTLD  $@
      cmd_hakc_ld = $(CC) --driver-mode=g++ -o $@ $(real-prereqs) $(hakc-libraries)
$(obj)/%.so: hakc-libraries = -shared $(shell llvm-config-14 --ldflags --libs)
# The host need not have LLVM's library, nor a C library as new as the compiler's.
$(obj)/hakc-policy: hakc-libraries = -static \
	$(shell llvm-config-14 --ldflags --link-static --libs support) -ltinfo
$(obj)/hakc.so: $(addprefix $(obj)/,$(plugin-objs)) FORCE
	$(call if_changed,hakc_ld)
$(obj)/kernel-layout.so: $(obj)/kernel-layout.o $(obj)/TypeHash.o FORCE
	$(call if_changed,hakc_ld)
$(obj)/hakc-policy: $(addprefix $(obj)/,hakc-policy.o Policy.o PolicyReader.o) FORCE
	$(call if_changed,hakc_ld)

quiet_cmd_hakc_inline = CC      $@
      cmd_hakc_inline = $(CC) $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) \
		-Wp,-MMD,$(depfile) -emit-llvm -c -o $@ $<
$(obj)/inline.bc: $(src)/inline.c FORCE
	$(call if_changed_dep,hakc_inline)

# A stamp goes on each command line, so Kbuild and ccache see a new policy or plugin.
hakc-stamp-of = $$(cat $(1) | sha1sum | cut -c-16)
define filechk_hakc_modules
	$(obj)/hakc-policy $(srctree)/hakc --make; \
	echo "hakc-stamp := $(call hakc-stamp-of,$(real-prereqs) $(wildcard $(srctree)/hakc/*.yaml))"; \
	echo "hakc-layout-stamp := $(call hakc-stamp-of,$(obj)/kernel-layout.so)"
endef
$(obj)/modules.mk: $(addprefix $(obj)/,hakc-policy hakc.so kernel-layout.so inline.bc) FORCE
	$(call filechk,hakc_modules)
