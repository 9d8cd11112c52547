# Sourced by the other scripts: installs what is missing, and enters the checkout's own virtualenv.
# $packages and $extras add to what the lab and the plugin need.
cd "$(dirname "$0")/.."

missing=
command -v javac > /dev/null || missing=default-jdk-headless
command -v mvn > /dev/null || missing="$missing maven"
python3 -c 'import ensurepip' 2> /dev/null || missing="$missing python3-venv"
is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2> /dev/null)" = installed ]; }
for package in bubblewrap debian-archive-keyring dpkg-dev make mmdebstrap qemu-user-static ${packages:-}; do
  is_installed "$package" || missing="$missing $package"
done
has_llvm=
for llvm in 14 17; do is_installed clang-$llvm && is_installed lld-$llvm && has_llvm=yes; done
if [ -n "$missing" ] || [ -z "$has_llvm" ]; then
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  if [ -z "$has_llvm" ]; then
    apt-cache show clang-14 2> /dev/null | grep -q ^Version && llvm=14 || llvm=17
    missing="$missing clang-$llvm lld-$llvm"
  fi
  echo "installing $missing"
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing > /dev/null
fi

installed=".venv/installed-${extras:-plain}"
if ! cmp -s pyproject.toml "$installed" && ! cmp -s pyproject.toml .venv/installed-dev; then
  echo "installing pytest-arthook in .venv"
  python3 -m venv .venv
  .venv/bin/python -m pip install -q --disable-pip-version-check -e ".${extras:+[$extras]}"
  cp pyproject.toml "$installed"
fi
PATH="$PWD/.venv/bin:$PATH"
# Else each of the many commands that follow compiles the package again.
unset PYTHONDONTWRITEBYTECODE
