#!/bin/sh
# Add this folder's Fabric Designer to your menu, to .fabric files and to ~/.local/bin.
# With --remove, take all that away again.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fabricdesigner.desktop
type=$data/mime/packages/fabricdesigner.xml
icon=$data/icons/hicolor/scalable/apps/fabricdesigner.svg
link=$HOME/.local/bin/fabricdesigner

case ${1:-} in
--remove)
    rm -f "$entry" "$type" "$icon"
    if [ "$(readlink "$link")" = "$here/fabricdesigner" ]; then rm "$link"; fi
    echo "Removed. You can delete $here now."
    ;;
"")
    mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}" "${link%/*}"
    cp "$here/fabricdesigner.xml" "$type"
    cp "$here/fabricdesigner.svg" "$icon"
    # A desktop entry unescapes its command twice, and gives % a meaning.
    program=$(printf %s "$here/fabricdesigner" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/fabricdesigner.desktop"
        printf 'Exec="%s" open %%f\n' "$program"
    } >"$entry"
    if [ -e "$link" ] && [ "$(readlink "$link")" != "$here/fabricdesigner" ]; then
        echo "$link is another copy, and stays as it is."
    else
        ln -sf "$here/fabricdesigner" "$link"
    fi
    echo "Fabric Designer is in your menu. Keep it in $here."
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

# Desktops that lack these read the files themselves.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
