package workspace

import (
	"bytes"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// The token is part of what users' embedded clouds hold on disk.
func TestSealedSecretsKeepTheirStoredForm(t *testing.T) {
	const plain, stored = `{"value":"echo hunter-two"}`, `{"value":"echo (veiled:SFVOVEVSLVRXTw)"}`
	sealer := &journalSealer{
		hidden: secret.NewSet(), stored: secret.NewSet(),
		encrypt: func(text []byte) ([]byte, error) { return bytes.ToUpper(text), nil },
		decrypt: func(text []byte) ([]byte, error) { return bytes.ToLower(text), nil },
	}
	if got, err := sealer.unseal([]byte(stored)); string(got) != plain || err != nil {
		t.Errorf("unsealed to %s (%v)", got, err)
	}
	if got, err := sealer.seal([]byte(plain)); string(got) != stored || err != nil {
		t.Errorf("sealed to %s (%v)", got, err)
	}
}
