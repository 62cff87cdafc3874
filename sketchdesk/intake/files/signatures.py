"""Tell a NIST transaction by its first bytes, whatever the file is called."""

import re

HEAD_BYTES = 16_000
"""Room for the comments or the envelope before a transaction in XML."""
NIST_XML_ROOT = "NISTBiometricInformationExchangePackage"

_TRADITIONAL = re.compile(rb"1\.0*1:\d+\x1d")
_XML = re.compile(rf"[\s\xef\xbb\xbf\xfe\xff]*<.*{NIST_XML_ROOT}".encode(), re.DOTALL)


def is_traditional_nist(data: bytes) -> bool:
    return _TRADITIONAL.match(data) is not None


def is_nist(data: bytes) -> bool:
    return is_traditional_nist(data) or bool(_XML.match(data[:HEAD_BYTES].replace(b"\0", b"")))
