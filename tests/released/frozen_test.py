"""No file of a release may change, go or be added."""
import hashlib
import unittest
from pathlib import Path


class Frozen(unittest.TestCase):
    def test_each_release_matches_its_sums(self) -> None:
        releases = list(Path(__file__).resolve().parent.glob("*[0-9].[0-9]*"))
        self.assertTrue(releases)
        for folder in releases:
            sums = folder / "SHA256SUMS"
            listed = {name: digest for digest, name in map(str.split, sums.read_text().splitlines())}
            files = (file for file in folder.iterdir() if file != sums)
            self.assertEqual({file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}, listed)


if __name__ == "__main__":
    unittest.main()
