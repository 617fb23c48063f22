# shellcheck shell=bash
# Completes the commands and options of undula. Anything else falls back to file names.

_undula_words() {
    local processor="--backend --instruction-set --halos --parts --in-place --steps-per-pass"
    local shared
    case $2 in
        --backend) echo auto cpu cuda hip && return ;;
        --instruction-set) echo auto portable avx2 avx512 && return ;;
        --halos) echo auto device staged && return ;;
    esac
    if [[ $3 != -* ]]; then
        # Another shell sees past an alias or a function of that name.
        shared=$(dirname -- "$(realpath -- "$(sh -c 'command -v undula')")")/../share/undula
        case $2 in
            init) ls -- "$shared/examples" ;;
            bench) basename -s .yaml -- "$shared"/configs/bench/*.yaml ;;
        esac 2>/dev/null
        return
    fi
    case $1 in
        run) echo --set --output --overwrite --resume --max-walltime --ranks-per-shot "$processor" ;;
        check) echo --set --ranks --parts --output ;;
        modes) echo --set --wavelength --count --bend-radius --output ;;
        converge) echo --set --tolerance --of --finest --json "$processor" ;;
        bench) echo --set --seconds --json --scaling --link-speed --link-latency "$processor" ;;
        convert) echo --inline-byte --crossline-byte --runs --overwrite ;;
        table) echo --heading ;;
        schema) echo --markdown ;;
    esac
    echo --help
}

_undula_complete() {
    local typed=${COMP_WORDS[COMP_CWORD]}
    local words="init run check modes converge bench report convert table schema info --help --version"
    ((COMP_CWORD == 1)) || words=$(_undula_words "${COMP_WORDS[1]}" "${COMP_WORDS[COMP_CWORD - 1]}" "$typed")
    # shellcheck disable=SC2207 # zsh reads this too, and has no mapfile
    COMPREPLY=($(compgen -W "$words" -- "$typed"))
}

complete -o default -F _undula_complete undula
