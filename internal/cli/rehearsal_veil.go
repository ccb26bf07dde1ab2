package cli

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// cloudVeil encrypts the secrets inside the embedded cloud's records, and only
// those, so that the cloud still opens where the key is missing.
type cloudVeil struct {
	hidden *secret.Set
	// met are the secrets that other deployments left in the cloud.
	met              *secret.Set
	encrypt, decrypt func([]byte) ([]byte, error)
}

const veilPrefix = "(veiled:"

var veiled = regexp.MustCompile(`\(veiled:[A-Za-z0-9_-]+\)`)

// outline matches what holds a record together: the names of its fields, the
// paths and URLs of resources, and the fields that only the cloud fills in.
var outline = regexp.MustCompile(`[{,]"[A-Za-z]+":|"(?:https://[a-z]+\.googleapis\.com/\w+/v1/)?projects/[\w./*@-]+"`)

var cloudsOwn = regexp.MustCompile(`[{,]"(?:kind|status|id|Maker|Time|Method)":"[^"\\]*"`)

// outsideOutline drops the spans that are a word of a record's outline. A secret
// such as "compute" is there by chance, and the cloud must open without the key.
func outsideOutline(record string, spans []secret.Span) []secret.Span {
	if len(spans) == 0 {
		return nil
	}
	inOutline := make([]bool, len(record))
	for _, at := range append(outline.FindAllStringIndex(record, -1), cloudsOwn.FindAllStringIndex(record, -1)...) {
		for i := at[0]; i < at[1]; i++ {
			inOutline[i] = record[i] != '/'
		}
	}
	return slices.DeleteFunc(spans, func(span secret.Span) bool { return !slices.Contains(inOutline[span.Start:span.End], false) })
}

func (v *cloudVeil) seal(record []byte) ([]byte, error) {
	var failure error
	text := string(record)
	// A project springs up at a plan's first read, before any plugin has said that it is a place.
	_, project, _ := strings.Cut(text, `"projects/`)
	project = project[:max(strings.IndexAny(project, `/"`), 0)]
	for _, set := range []*secret.Set{v.hidden, v.met} {
		set.Publish(project)
		plain := text
		spans, _ := set.Find(plain)
		text = secret.Replace(plain, outsideOutline(plain, spans), func(span secret.Span) string {
			sealed, err := v.encrypt([]byte(plain[span.Start:span.End]))
			failure = errors.Join(failure, err)
			return veilPrefix + base64.RawURLEncoding.EncodeToString(sealed) + ")"
		})
	}
	return []byte(text), failure
}

func (v *cloudVeil) unseal(record []byte) ([]byte, error) {
	if !bytes.Contains(record, []byte(veilPrefix)) {
		return record, nil
	}
	return veiled.ReplaceAllFunc(record, func(token []byte) []byte {
		sealed, err := base64.RawURLEncoding.AppendDecode(nil, token[len(veilPrefix):len(token)-1])
		if err != nil {
			return token
		}
		plain, err := v.decrypt(sealed)
		if err != nil {
			return token
		}
		v.met.Add(string(plain))
		return plain
	}), nil
}
