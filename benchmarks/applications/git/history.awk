# Prints a made-up project's history for `git fast-import`, the same with any awk.

# Park and Miller's generator. Its products fit in a double, where rand() differs between awks.
function below(limit) {
    state = state * 16807 % 2147483647
    return state % limit
}

# No two lines are the same, so there is one right diff.
function new_line() {
    return sprintf("int value_%d = combine(%d, %d);", ++lines_made, below(1000), below(1000000))
}

function print_file(file,    line) {
    printf "M 100644 inline part%d/file%d.c\ndata <<END\n", file % FOLDERS, file
    for (line = 0; line < LINES; line++)
        print text[file, line]
    print "END"
}

function start_commit(number) {
    print "commit refs/heads/main"
    printf "committer harness <harness@example.invalid> %d +0000\n", 1600000000 + 3600 * number
    printf "data <<END\nChange %d\nEND\n", number
}

BEGIN {
    FILES = 200; FOLDERS = 10; LINES = 80; COMMITS = 100; FILES_CHANGED = 3; LINES_CHANGED = 5
    state = 1
    start_commit(0)
    for (file = 0; file < FILES; file++) {
        for (line = 0; line < LINES; line++)
            text[file, line] = new_line()
        print_file(file)
    }
    for (commit = 1; commit < COMMITS; commit++) {
        start_commit(commit)
        for (change = 0; change < FILES_CHANGED; change++) {
            file = change || commit % 5 ? below(FILES) : 0  # One file has a long history to blame.
            first = below(LINES - LINES_CHANGED)
            for (line = first; line < first + LINES_CHANGED; line++)
                text[file, line] = new_line()
            print_file(file)
        }
    }
}
