package acceptance

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/gcp-provision/gcp-provision/internal/e2e/acceptance/keys"
)

// generate writes a file that cannot be kept in a scenario. A text is also put into $GENERATED.
func generate(ts *script, args []string) {
	var content []byte
	var err error
	switch args[0] {
	case "private-key":
		content = keys.PrivatePEM()
	case "certificate":
		content, err = keys.CertificatePEM()
	case "public-key":
		var public ssh.PublicKey
		if public, err = ssh.NewPublicKey(keys.Private().Public()); err == nil {
			content = append(bytes.TrimSpace(ssh.MarshalAuthorizedKey(public)), " carol@laptop\n"...)
		}
	case "account-key":
		content = serviceAccountKey("key-project", scenarioOf(ts).sandbox.URL())
	case "image":
		size := int64(1 << 20)
		if strings.HasPrefix(scenarioOf(ts).roots["compute"], "https://") {
			size = 1 << 30 // GCP wants whole gigabytes
		}
		content, err = blankImage(size)
	default:
		ts.Fatalf("usage: generate private-key|certificate|public-key|account-key|image FILE")
	}
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[1]), content, 0o600)))
	if args[0] != "image" {
		ts.Setenv("GENERATED", string(content))
	}
}

func serviceAccountKey(project, sandboxURL string) []byte {
	key, _ := json.Marshal(map[string]string{ //nolint:errchkjson // Strings always encode.
		"type": "service_account", "project_id": project, "client_email": "tester@" + project + ".iam.gserviceaccount.com",
		"private_key": string(keys.PrivatePEM()), "token_uri": sandboxURL + "/token", "field_of_tomorrow": "is ignored",
	})
	return key
}

func blankImage(size int64) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	err := archive.WriteHeader(&tar.Header{Name: "disk.raw", Mode: 0o600, Size: size, Format: tar.FormatGNU})
	for block := make([]byte, 1<<20); size > 0 && err == nil; size -= int64(len(block)) {
		_, err = archive.Write(block)
	}
	err = errors.Join(err, archive.Close(), zipper.Close())
	return packed.Bytes(), err
}
