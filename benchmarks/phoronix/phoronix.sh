#!/bin/sh
# Usage: phoronix PROFILE. Runs an installed Phoronix Test Suite, offline, and prints its result's XML.
# PROFILE is a name such as pts/openssl-3.6.0, or a directory that holds a test-definition.xml.
set -eu
profile=$1 suite=${PHORONIX:-phoronix-test-suite} system_config=/etc/phoronix-test-suite.xml

fail() {
    echo "$*" >&2
    exit 2
}

command -v "$suite" >/dev/null ||
    fail "there is no $suite. Install the Phoronix Test Suite, or give its path in \$PHORONIX."

# Where it can write to these, it keeps its files there, and reads no other config.
home=$HOME/.phoronix-test-suite config_is_shared=
[ -w /etc ] && [ -w /var/lib ] && home=/var/lib/phoronix-test-suite config_is_shared=1
[ -w $system_config ] && config_is_shared=1

work=$(mktemp -d -t harness-phoronix.XXXXXX)
clean_up() {
    rm -rf "$work"
    if [ "$config_is_shared" ]; then
        rm -f $system_config
        [ ! -e $system_config.before-harness ] || mv $system_config.before-harness $system_config
    fi
}
# A killed run leaves our config in place, which is known by its directory for results.
if [ "$config_is_shared" ] && [ -e $system_config ] && ! grep -q harness-phoronix $system_config; then
    mv $system_config $system_config.before-harness
fi
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

if [ -f "$profile/test-definition.xml" ]; then
    name=local/$(basename "$(cd "$profile" && pwd)")
    mkdir -p "$work/test-profiles/local"
    cp -RL "$profile" "$work/test-profiles/$name"
    profile=$name installed=$work/installed-tests
else
    for folder in test-profiles test-suites openbenchmarking.org download-cache; do
        [ ! -d "$home/$folder" ] || ln -s "$home/$folder" "$work/"
    done
    installed=${PTS_TEST_INSTALL_ROOT_PATH:-$home/installed-tests}
fi
# The suite hands its arguments to a shell.
case $profile in
"" | -* | *[!A-Za-z0-9._/+-]*) fail "'$profile' is neither a profile's name nor its directory" ;;
esac

all_options=TRUE
[ -z "${PRESET_OPTIONS:-}${PRESET_OPTIONS_VALUES:-}" ] || all_options=FALSE
sed "s|@RESULTS@|$work/results/|; s|@ALL_OPTIONS@|$all_options|" "$0.xml" >"$work/user-config.xml"
[ -z "$config_is_shared" ] || cp "$work/user-config.xml" $system_config

mkdir -p "$installed"
# The harness makes the repetitions, so that systems take turns. The same identifier on each system
# gives their metrics the same names.
TMPDIR=$work PTS_USER_PATH_OVERRIDE=$work/ PTS_TEST_INSTALL_ROOT_PATH=$installed/ \
    TEST_RESULTS_NAME=harness TEST_RESULTS_IDENTIFIER=harness TEST_RESULTS_DESCRIPTION=harness \
    FORCE_TIMES_TO_RUN=${FORCE_TIMES_TO_RUN:-1} NO_EXTERNAL_DEPENDENCIES=1 NO_COLOR=1 \
    "$suite" batch-benchmark "$profile" </dev/null >&2

# Its exit status says nothing of the tests.
[ -f "$work/results/harness/composite.xml" ] ||
    fail "$profile gave no result. If it has downloads, first run: $suite install $profile"
cat "$work/results/harness/composite.xml"
