# usage: extract.sh SUITE ARCHITECTURE PACKAGES    Unpacks them into ./root; $MIRROR may be empty.
set -eu
# The security and updates suites of an old release list files that are no longer served.
mmdebstrap --mode=chrootless --variant=extract --skip=check/qemu \
  --architectures="$2" --include="$3" --aptopt='Acquire::Check-Valid-Until "false"' \
  --setup-hook='sed -i "/security/d; /updates/d" "$1/etc/apt/sources.list"' \
  "$1" root ${MIRROR:+"$MIRROR"}
for folder in lib lib64; do
  [ -e root/$folder ] || [ -L root/$folder ] || ln -s usr/$folder root/$folder
done
# An absolute link would lead out of the root.
find root/usr/lib* root/lib* -type l -lname '/*' | while read -r link; do
  ln -sfnr "root$(readlink "$link")" "$link"
done
