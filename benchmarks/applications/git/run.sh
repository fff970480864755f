#!/bin/sh
# Times everyday Git commands on the repository that history.awk describes.
. ./common.sh
# Of what a round prints, which ends with the hash of the merged history.
TRANSCRIPT_SHA256=9857739d4a600a5093e34a8003233df98fcb1ad7113537174b8f582d81d5f908
rounds=$PWD/git/rounds.sh
repository=$(product git-repository.tar)

# The user's own settings, or a repository that they are in, must not take part.
# shellcheck disable=SC2046 # One word for each variable.
unset $(env | sed -n 's/^\(GIT_[A-Za-z0-9_]*\)=.*/\1/p')
export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL="$PWD/git/config"
export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000'
enter_scratch
tar -xof "$repository"

stopwatch seconds_per_round "$HARNESS_EFFORT" sh "$rounds" "$HARNESS_EFFORT"

for number in $(seq "$HARNESS_EFFORT"); do
    expect "the hash of round $number's output" \
        "$(sha256sum <"round-$number.txt")" "$TRANSCRIPT_SHA256  -"
done
