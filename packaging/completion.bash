# Completes the oriel command. The options come from its help, so they are always the command's own.
# shellcheck shell=bash

_oriel_choices() {
    case $1 in
    --format) echo csv jsonl ;;
    --output-format) echo csv jsonl table ;;
    --decimal) echo point comma ;;
    --date-order) echo dmy mdy ymd ;;
    --time-format) echo s ms us ns excel ;;
    esac
}

_oriel() {
    local word=$2 previous=$3 words options
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        words='window sql inspect --help --version'
    else
        # Each line is an option and, if it takes one, the name of its value.
        options=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  (--[a-z-]+( [A-Z][A-Z,]*)?)  .*/\1/p')
        case $(sed -n "s/^${previous//[^a-z-]/.} //p" <<<"$options") in
        FILE | FOLDER) compopt -o default ;;
        ?*) words=$(_oriel_choices "$previous") ;;
        *)
            if [[ $word == -* ]]; then
                words="$(cut -d ' ' -f 1 <<<"$options") --help"
            else
                compopt -o default
            fi
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}

complete -F _oriel oriel
