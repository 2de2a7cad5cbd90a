"""Ed25519 public keys that bind nobody, in hex."""

from nacl.bindings import crypto_core_ed25519_add

BASE_POINT, OF_ORDER_4 = bytes.fromhex("58" + "66" * 31), bytes(32)

WEAK_KEYS = {
    "the identity": "01" + "00" * 31,
    "of order 4": OF_ORDER_4.hex(),
    "of mixed order": crypto_core_ed25519_add(BASE_POINT, OF_ORDER_4).hex(),
    "not canonical": (2**255 - 19 + 3).to_bytes(32, "little").hex(),
    "off the curve": "02" + "00" * 31,
}
