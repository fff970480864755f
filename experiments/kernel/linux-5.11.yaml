description: Linux 5.11 from kernel.org
tarball: https://cdn.kernel.org/pub/linux/kernel/v5.x/linux-5.11.tar.xz
sha256: "04f07b54f0d40adfab02ee6cbd2a942c96728d87c1ef9e120d0cb9ba3fe067b4"
# Its objtool draws a warning from GCC 12, which would stop the build.
make_args: WERROR=0
