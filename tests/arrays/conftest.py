"""The C++ side of these tests. CTest says where it is."""

import ctypes
import os

import pytest


class SerrateError(Exception):
    pass


class Bridge:
    """The functions of bridge.cpp, on the host or on the default space."""

    Error = SerrateError

    def __init__(self, library, on_host):
        self.library, self.on_host = library, on_host

    def __call__(self, name, *arguments):
        function = getattr(self.library, name)
        function.restype = ctypes.c_char_p
        given = [
            ctypes.c_void_p(one) if isinstance(one, int) else os.fsencode(one) for one in arguments
        ]
        if error := function(ctypes.c_bool(self.on_host), *given):
            raise SerrateError(error.decode(errors="replace"))


def from_ctest(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set: run this through ctest")
    return os.environ[variable]


@pytest.fixture(scope="session")
def library():
    library = ctypes.CDLL(from_ctest("SERRATE_BRIDGE"))
    library.start()
    return library


@pytest.fixture(params=["default", "host"])
def bridge(request, library):
    if request.param == "host" and not library.has_gpu():
        pytest.skip("the default space is the host")
    return Bridge(library, request.param == "host")


@pytest.fixture(scope="session")
def adl_program():
    return from_ctest("SERRATE_ADL")
