#!/usr/bin/env bash
# Packs JITLens with every library that it needs but the C library, and with their licences. It runs on Debian or Ubuntu.
# Usage: standalone.sh BUILD_FOLDER
set -euo pipefail
export LC_ALL=C

build=$(cd "$1" && pwd)
name=jitlens-$("$build/jitlens" --version | sed -n '1s/.* //p')-linux-$(uname -m)-standalone
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/$name
runtime=$root/lib/jitlens/runtime
licences=$root/share/doc/jitlens/licences

cmake --install "$build" --prefix "$root" --strip >/dev/null
mkdir -p "$runtime"/{plugins,fonts} "$licences"

package_of() {
    local path
    path=$(realpath "$1")
    # Where /lib is a link into /usr, a package can know the file by either path.
    { dpkg-query -S "$path" 2>/dev/null || dpkg-query -S "${path#/usr}"; } | sed -n '$s/[:,].*//p'
}

bundle() {
    install -D -m 644 "$1" "$2"
    package_of "$1" >>"$scratch/packages"
}

# With no plugin for OpenGL, Qt never loads the machine's graphics drivers, which would need its own libraries.
plugins=$(/usr/lib/qt6/bin/qtpaths --plugin-dir)
for plugin in platforms/libq{xcb,offscreen} imageformats/libqsvg iconengines/libqsvgicon \
    platforminputcontexts/libcomposeplatforminputcontextplugin; do
    bundle "$plugins/$plugin.so" "$runtime/plugins/$plugin.so"
done
for font in /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold,Mono,Mono-Bold}.ttf; do
    bundle "$font" "$runtime/fonts/${font##*/}"
done
ldd "$root/bin/jitlens" "$runtime"/plugins/*/*.so | awk '$2 == "=>" { print $3 }' | sort -u | while read -r library; do
    [[ $(package_of "$library") == libc6 ]] || bundle "$library" "$runtime/${library##*/}"
done

# No variable in the environment, since the programs that JITLens starts would inherit it.
patchelf --set-rpath "\$ORIGIN/../lib/jitlens/runtime" "$root/bin/jitlens"
patchelf --set-rpath "\$ORIGIN" "$runtime"/*.so*
patchelf --set-rpath "\$ORIGIN/../.." "$runtime"/plugins/*/*.so
printf '[Paths]\nPrefix=../lib/jitlens/runtime\nPlugins=plugins\n' >"$root/bin/qt.conf"

cp -rL /usr/share/common-licenses "$licences"
{
    cat <<END
The libraries and fonts in lib/jitlens/runtime are other people's work. Each is from the package below, of
$(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release), and only its search path for libraries was changed. You can replace any of them.

PACKAGE.copyright has a package's terms, and common-licenses the texts that those refer to. Where there is a choice,
as with Qt, JITLens uses the LGPL or the more permissive licence. The command beside each gets its source.

END
    sort -u "$scratch/packages" | while read -r package; do
        cp -L "/usr/share/doc/$package/copyright" "$licences/$package.copyright"
        dpkg-query -W -f '${Package}: apt-get source ${source:Package}=${source:Version}\n' "$package" | uniq
    done
} >"$licences/README"
# Their headers are compiled into the program.
for package in nlohmann-json3-dev robin-map-dev; do
    cp -L "/usr/share/doc/$package/copyright" "$licences/$package.copyright"
done

tar -C "$scratch" --owner=0 --group=0 -czf "$build/$name.tar.gz" "$name"
echo "$build/$name.tar.gz"
