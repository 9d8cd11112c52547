# Sourced by the other scripts: installs what is missing, and enters the checkout's own virtualenv.
# $packages and $extras add to what the lab and the plugin need.
cd "$(dirname "$0")/.."

missing=
command -v javac > /dev/null || missing=default-jdk-headless
command -v mvn > /dev/null || missing="$missing maven"
python3 -c 'import ensurepip' 2> /dev/null || missing="$missing python3-venv"
for package in bubblewrap clang-14 debian-archive-keyring dpkg-dev lld-14 make mmdebstrap ${packages:-}; do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" = installed ] || missing="$missing $package"
done
if [ -n "$missing" ]; then
  echo "installing $missing"
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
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
