# usage: source.sh PACKAGE    Unpacks it into ./source, from the mirror that ../sysroot names.
set -eu
mkdir -p /tmp/apt/lists/partial /tmp/apt/archives/partial
sed 's/^deb /deb-src /' ../sysroot/etc/apt/sources.list > /tmp/apt/sources.list
cat > /tmp/apt/config <<END
Dir::Etc::sourcelist "/tmp/apt/sources.list";
Dir::Etc::sourceparts "-";
Dir::State::Lists "/tmp/apt/lists";
Dir::State::status "/dev/null";
Dir::Cache "/tmp/apt";
Acquire::Check-Valid-Until "false";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
apt-get -c /tmp/apt/config -qq update
apt-get -c /tmp/apt/config -qq source "$1"
mv "$1"-*/ source
rm -f ./*.tar.* ./*.dsc
