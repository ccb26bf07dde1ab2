package compute

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func checkName(field, name string) error {
	if core.NamePattern.MatchString(name) {
		return nil
	}
	return core.Invalid(field, name, "Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)'")
}

func checkTags(b object, field string) error {
	for i, tag := range b.Strings(field) {
		if err := checkName(fmt.Sprintf("%s[%d]", field, i), tag); err != nil {
			return err
		}
	}
	return nil
}

func checkFingerprint(what, got, want string) error {
	// JSON may spell bytes in either base64 alphabet.
	if strings.NewReplacer("+", "-", "/", "_").Replace(got) == want {
		return nil
	}
	return core.ConditionNotMet("%s fingerprint either invalid or missing, or the resource has changed.", what)
}

func indexOfName(items []object, name string) int {
	return slices.IndexFunc(items, func(item object) bool { return item["name"] == name })
}

const emptyFingerprint = "42WmSpB8rSM="

// fingerprint depends on content alone, so that equal labels give equal fingerprints.
func fingerprint(v any) string {
	if v == nil {
		return emptyFingerprint
	}
	sum := sha256.Sum256(core.Encode(v))
	return base64.URLEncoding.EncodeToString(sum[:8])
}
