// Package rehearsal is what the command, its plugins and the sandbox agree on in a
// rehearsal, beyond the plugin contract: settings in the environment, and two headers.
package rehearsal

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/json"
	"os"
	"sync"
)

const variable = "PROVISION_REHEARSAL"

// Settings reach a plugin process through its environment.
type Settings struct {
	// StandIns has the sandbox make up the external resources that it lacks.
	StandIns bool `json:",omitempty"`
	// TwinKey is set if the sandbox is a twin. It seals the AccessHeader.
	TwinKey []byte `json:",omitempty"`
	// OriginalWork is the folder of the original's work folders, if that is itself a rehearsal.
	OriginalWork string `json:",omitempty"`
}

// Current returns the settings that this process was started with.
var Current = sync.OnceValue(func() (s Settings) {
	_ = json.Unmarshal([]byte(os.Getenv(variable)), &s) // without them, nothing is set
	return s
})

// Variable returns the settings as an entry of an environment.
func (s Settings) Variable() string {
	text, _ := json.Marshal(s) // these types always encode
	return variable + "=" + string(text)
}

// InTwin reports whether the sandbox is a twin.
func (s Settings) InTwin() bool { return len(s.TwinKey) > 0 }

// InTwinOfReal reports whether the twin's original is in GCP.
func (s Settings) InTwinOfReal() bool { return s.InTwin() && s.OriginalWork == "" }

// AccessHeader tells a twin how to read the original on a request's behalf. It is
// sealed, since it holds credentials and since anyone on this machine can reach the twin.
const AccessHeader = "Provision-Access"

// KeySize is the length of a TwinKey.
const KeySize = 32

func (s Settings) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(s.TwinKey)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal returns the value of an AccessHeader.
func (s Settings) Seal(access any) (string, error) {
	plain, err := json.Marshal(access)
	if err != nil {
		return "", err
	}
	sealer, err := s.cipher()
	if err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(sealer.Seal(nil, nil, plain, nil)), nil
}

// Open reads the value of an AccessHeader.
func (s Settings) Open(header string, access any) error {
	sealed, err := base64.StdEncoding.DecodeString(header)
	if err != nil {
		return err
	}
	sealer, err := s.cipher()
	if err != nil {
		return err
	}
	plain, err := sealer.Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, access)
}
