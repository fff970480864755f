# shellcheck shell=sh
# What the applications' builds share. Each configures $SOURCE once, and builds a copy with each
# compiler: the plain one as it is, and the others with domains.patch.
set -eu
tar xf capacity-toolchain.tar
top=$PWD
PATH=$top/toolchain/bin:$PATH
export AR=llvm-ar-14 RANLIB=llvm-ranlib-14

# The caller defines configure and build, which run in a tree. build is given the flavour.
build_each_flavour() {
    cp -Rp "$SOURCE" configured
    chmod -R u+w configured
    (cd configured && configure)
    for flavour in plain capacity counting; do
        cp -Rp configured $flavour
        [ $flavour = plain ] || patch -s -d $flavour -p1 <domains.patch
        (cd $flavour && build $flavour)
    done
}
