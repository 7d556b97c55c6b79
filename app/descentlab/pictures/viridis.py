"""The viridis colour map, as rows of RGBA. matplotlib has it too, but does not run on the static site."""

import numpy as np

_HEX = (  # every fourth colour, the brightest first
    "fde724f3e51ee9e419dfe318d4e11acae01ebfdf24b5dd2baadb329fd93895d73f8bd54681d34c77d0526dce5864cb5d"
    "5bc86253c5674bc26c44be703dbb7436b87730b47a2bb17d27ad8023a98221a6851fa2861e9e881e9a891e978a1f938b"
    "208f8c228b8d23888d24848d26808e277c8e29798e2a758e2c718e2e6d8e2f698d31658d33618d355d8c37598c39558b"
    "3b518a3d4c893e4888404387423e85433a8345358046307d472b7a472676482172481c6e471669471163460b5e450558"
)
VIRIDIS = np.insert(np.frombuffer(bytes.fromhex(_HEX), np.uint8).reshape(-1, 3), 3, 255, axis=1)
