package workspace

import (
	"bytes"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// journalSealer encrypts the secrets inside the embedded cloud's records, and only
// those, so that the cloud still opens where the key is missing.
type journalSealer struct {
	hidden *secret.Set
	// stored are the secrets that other deployments left in the cloud.
	stored           *secret.Set
	encrypt, decrypt func([]byte) ([]byte, error)
}

const sealedPrefix = "(veiled:"

var sealedToken = regexp.MustCompile(`\(veiled:[A-Za-z0-9_-]+\)`)

// structure matches the names of a record's fields, and the paths and URLs of resources.
var structure = regexp.MustCompile(`[{,]"[A-Za-z]+":|"(?:https://[a-z]+\.googleapis\.com/\w+/v1/)?projects/[\w./*@-]+"`)

// serverFields matches the fields that only the cloud fills in.
var serverFields = regexp.MustCompile(`[{,]"(?:kind|status|id|Maker|Time|Method)":"[^"\\]*"`)

// outsideStructure drops the spans that are a word of a record's structure. A secret
// such as "compute" is there by chance, and the cloud must open without the key.
func outsideStructure(record string, spans []secret.Span) []secret.Span {
	if len(spans) == 0 {
		return nil
	}
	inStructure := make([]bool, len(record))
	for _, at := range append(structure.FindAllStringIndex(record, -1), serverFields.FindAllStringIndex(record, -1)...) {
		for i := at[0]; i < at[1]; i++ {
			inStructure[i] = record[i] != '/'
		}
	}
	return slices.DeleteFunc(spans, func(span secret.Span) bool { return !slices.Contains(inStructure[span.Start:span.End], false) })
}

func (s *journalSealer) seal(record []byte) ([]byte, error) {
	var failure error
	text := string(record)
	// The sandbox creates a project at a plan's first read, before any plugin has made its name public.
	_, project, _ := strings.Cut(text, `"projects/`)
	project = project[:max(strings.IndexAny(project, `/"`), 0)]
	for _, set := range []*secret.Set{s.hidden, s.stored} {
		set.Publish(project)
		plain := text
		spans, _ := set.Find(plain)
		text = secret.Replace(plain, outsideStructure(plain, spans), func(span secret.Span) string {
			sealed, err := s.encrypt([]byte(plain[span.Start:span.End]))
			failure = errors.Join(failure, err)
			return sealedPrefix + base64.RawURLEncoding.EncodeToString(sealed) + ")"
		})
	}
	return []byte(text), failure
}

func (s *journalSealer) unseal(record []byte) ([]byte, error) {
	if !bytes.Contains(record, []byte(sealedPrefix)) {
		return record, nil
	}
	return sealedToken.ReplaceAllFunc(record, func(token []byte) []byte {
		sealed, err := base64.RawURLEncoding.AppendDecode(nil, token[len(sealedPrefix):len(token)-1])
		if err != nil {
			return token
		}
		plain, err := s.decrypt(sealed)
		if err != nil {
			return token
		}
		s.stored.Add(string(plain))
		return plain
	}), nil
}
