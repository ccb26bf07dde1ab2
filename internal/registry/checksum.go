package registry

import (
	"bytes"
	"crypto"
	_ "crypto/sha256" // for crypto.SHA256
	_ "crypto/sha512" // for crypto.SHA512
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// checksum is what a file must hash to. The zero value accepts any file.
type checksum struct {
	algorithm string
	want      []byte
}

var algorithms = map[string]crypto.Hash{"sha256": crypto.SHA256, "sha512": crypto.SHA512}

func parseChecksum(text string) (checksum, error) {
	if text == "" {
		return checksum{}, nil
	}
	for name, hash := range algorithms {
		digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), name+":")
		if want, err := hex.DecodeString(digits); err == nil && len(want) == hash.Size() {
			return checksum{name, want}, nil
		}
	}
	return checksum{}, fmt.Errorf("%q is not a checksum; write sha256: and the 64 digits that sha256sum prints, or sha512: and 128", text)
}

func (c checksum) verify(path string) error {
	if c.want == nil {
		return nil
	}
	hash := algorithms[c.algorithm].New()
	if err := userfile.Copy(hash, path); err != nil {
		return err
	}
	if got := hash.Sum(nil); !bytes.Equal(got, c.want) {
		return fmt.Errorf("its checksum is %s:%x, not %x, so it was not used; if you trust this file, update the checksum", c.algorithm, got, c.want)
	}
	return nil
}
