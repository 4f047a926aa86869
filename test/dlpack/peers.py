"""Exchanges tensors with NumPy, PyTorch or CuPy: peers.py BRIDGE_LIBRARY numpy|torch|cupy. Exits with 77 to skip."""

import ctypes
import gc
import importlib
import os
import sys
import unittest
import weakref
from ctypes import byref, c_bool, c_char_p, c_float, c_size_t, c_void_p, py_object

library, name = sys.argv[1:]
on_gpu = name != "numpy"
os.environ["FERRY_DEVICE"] = "cuda" if on_gpu else "host"
try:
    peer = importlib.import_module(name)
except ImportError:
    sys.exit(77)


def declare(function, result, *arguments):
    function.restype, function.argtypes = result, arguments
    return function


def checked(function, *arguments):
    declare(function, c_char_p, *arguments)

    def call(*values):
        if message := function(*values):
            raise BufferError(message.decode())

    return call


bridge = ctypes.PyDLL(library)
make = checked(bridge.make, c_size_t, c_size_t, c_size_t)
fill = checked(bridge.fill, c_float)
read = checked(bridge.element, c_size_t, c_void_p)
give = checked(bridge.give, c_void_p, c_bool, c_void_p)
take = checked(bridge.take, c_void_p, c_bool)
drop = declare(bridge.drop, None)
ferry_stream = declare(bridge.stream, c_void_p)
bytes_in_use = declare(bridge.bytes_in_use, c_size_t)
has_versions = declare(bridge.has_versions, c_bool)()
new_capsule = declare(ctypes.pythonapi.PyCapsule_New, py_object, c_void_p, c_char_p, c_void_p)
capsule_name = declare(ctypes.pythonapi.PyCapsule_GetName, c_char_p, py_object)
capsule_pointer = declare(ctypes.pythonapi.PyCapsule_GetPointer, c_void_p, py_object, c_char_p)
rename_capsule = declare(ctypes.pythonapi.PyCapsule_SetName, ctypes.c_int, py_object, c_char_p)

NAMES = {False: b"dltensor", True: b"dltensor_versioned"}
USED = {False: b"used_dltensor", True: b"used_dltensor_versioned"}


class Exported:
    """ferry's current span. Every capsule here is consumed, so none needs a destructor."""

    def __dlpack_device__(self):
        return (2 if on_gpu else 1, 0)

    def __dlpack__(self, stream=None, max_version=None, **_):
        versioned = has_versions and max_version is not None and max_version[0] >= 1
        tensor = c_void_p()
        give(byref(tensor), versioned, None if stream == -1 else stream)
        return new_capsule(tensor, NAMES[versioned], None)


def adopt(array):
    """Makes an array's elements ferry's current span."""
    options = {"stream": ferry_stream()} if on_gpu and array.__dlpack_device__()[0] == 2 else {}
    try:
        capsule = array.__dlpack__(**options, **({"max_version": (1, 0)} if has_versions else {}))
    except TypeError:  # A library from before DLPack 1.
        capsule = array.__dlpack__(**options)
    versioned = capsule_name(capsule) == NAMES[True]
    take(capsule_pointer(capsule, NAMES[versioned]), versioned)
    rename_capsule(capsule, USED[versioned])


def element(index):
    value = c_float()
    read(index, byref(value))
    return value.value


def counting(count, dtype="float32"):
    return peer.arange(count, dtype=getattr(peer, dtype), **({"device": "cuda"} if name == "torch" else {}))


def side_stream():
    if name == "torch":
        return peer.cuda.stream(peer.cuda.Stream())
    return peer.cuda.Stream(non_blocking=True)


class Exchange(unittest.TestCase):
    def tearDown(self):
        drop()
        gc.collect()
        self.assertEqual(bytes_in_use(), 0)

    def test_an_export_shares_memory_and_outlives_its_vector(self):
        make(4, 3, 2)
        array = peer.from_dlpack(Exported())
        self.assertEqual(array.tolist(), [3, 5, 7, 9])
        fill(1.5)
        self.assertEqual(array.tolist(), [1.5] * 4)
        if on_gpu or array.flags.writeable:  # NumPy writes only to versioned tensors.
            array[2] = -1
            self.assertEqual(element(2), -1)
        drop()
        self.assertGreater(bytes_in_use(), 0)
        self.assertEqual(float(array[3]), 1.5)

    def test_empty_tensors_pass_both_ways(self):
        make(0, 0, 1)
        self.assertEqual(tuple(peer.from_dlpack(Exported()).shape), (0,))
        adopt(counting(0))
        self.assertRaisesRegex(BufferError, "0 elements", element, 0)

    def test_an_import_writes_the_peers_elements_and_not_their_gaps(self):
        array = counting(12).reshape(3, 4)
        adopt(array[:, 1])
        self.assertEqual([element(i) for i in range(3)], [1, 5, 9])
        fill(-1)
        self.assertEqual(array.tolist(), [[0, -1, 2, 3], [4, -1, 6, 7], [8, -1, 10, 11]])
        adopt(array[1:])
        self.assertEqual(element(7), 11)

    @unittest.skipIf(name != "numpy", "only NumPy's tensors hold the Python object")
    def test_an_import_holds_the_array_until_the_span_ends(self):
        array = counting(5)
        alive = weakref.ref(array)
        adopt(array)
        del array
        self.assertTrue(alive() is not None and element(4) == 4)
        drop()
        self.assertIsNone(alive())

    def test_a_refused_array_is_still_the_peers(self):
        doubles, square = counting(4, "float64"), counting(4).reshape(2, 2)
        self.assertRaisesRegex(BufferError, "float64, and not of float32", adopt, doubles)
        self.assertRaisesRegex(BufferError, r"strides \(1, 2\)", adopt, square.T)
        self.assertEqual((doubles.tolist(), square.tolist()), ([0, 1, 2, 3], [[0, 1], [2, 3]]))
        if on_gpu:
            host = importlib.import_module("numpy").zeros(3, "float32")
            self.assertRaisesRegex(BufferError, "on host, and not on cuda:0", adopt, host)

    @unittest.skipIf(not on_gpu, "needs streams")
    def test_each_side_sees_the_work_that_the_other_has_queued(self):
        count = 1 << 26
        make(count, 0, 1)
        with side_stream():
            for last in (200, 400, 600):
                for value in range(last - 200, last + 1):
                    fill(value)
                array = peer.from_dlpack(Exported())
                self.assertEqual(float(array.min()), last)
                for _ in range(200):
                    array += 1
                del array
                self.assertEqual(element(count - 1), last + 200)
            array = counting(count) * 0
            for _ in range(200):
                array += 1
            adopt(array)
            self.assertEqual(element(count - 1), 200)


try:
    make(1, 0, 1)
    drop()
except BufferError:
    if not on_gpu:
        raise
    sys.exit(77)  # No card, or a build without CUDA.
if name == "torch" and not peer.cuda.is_available():
    sys.exit(77)
unittest.main(argv=sys.argv[:1])
