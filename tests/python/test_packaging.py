import tomllib

from serrate import _extension


def test_both_packages_have_the_version_of_the_modules_and_pin_each_other(request):
    host, cuda = (
        tomllib.loads((request.config.rootpath / folder / "pyproject.toml").read_text())["project"]
        for folder in (".", "wheels/cuda")
    )
    version = _extension.host.version
    assert host["version"] == cuda["version"] == version
    assert host["optional-dependencies"]["cuda"] == [f"serrate-cuda=={version}"]
    assert f"serrate=={version}" in cuda["dependencies"]
