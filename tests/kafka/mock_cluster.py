"""librdkafka's mock cluster, on loopback, for answers that a real broker cannot be made to give."""

import ctypes
import ctypes.util
from ctypes import c_char_p, c_int, c_int16, c_size_t, c_void_p

FETCH, OFFSET_FETCH = 1, 9

LIBRARY = ctypes.CDLL(ctypes.util.find_library("rdkafka"))


def call(name, result, *arguments):
    function = getattr(LIBRARY, f"rd_kafka_{name}")
    function.restype = result
    return function(*arguments)


class MockCluster:
    """One broker, and a topic of one partition named t."""

    def __init__(self):
        producer = 0
        self.client = c_void_p(call("new", c_void_p, producer, None, None, c_size_t(0)))
        self.cluster = c_void_p(call("mock_cluster_new", c_void_p, self.client, 1))
        self.address = call("mock_cluster_bootstraps", c_char_p, self.cluster).decode()
        assert call("mock_topic_create", c_int, self.cluster, b"t", 1, 1) == 0

    def refuse(self, request, codes):
        """The next requests of this kind get these errors, one each."""
        errors = (c_int * len(codes))(*codes)
        arguments = self.cluster, c_int16(request), c_size_t(len(codes)), errors
        call("mock_push_request_errors_array", None, *arguments)

    def close(self):
        call("mock_cluster_destroy", None, self.cluster)
        call("destroy", None, self.client)
