"""`python -m pytest_arthook` is `arthook`."""

from pytest_arthook.cli.main import main

main()
