package state

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// seal is the line that explains the markers of a snapshot or a journal batch.
type seal struct {
	// Owner is the public half of the state's key. A run that lacks the key
	// seals to the owner as well as to its own, so that the owner opens all.
	Owner string `json:"owner,omitzero"`
	// Blobs each hold an envelope, encrypted with age.
	Blobs [][]byte `json:"blobs,omitempty"`
	// Public are texts that were given as secrets but name places.
	Public []string `json:"public,omitempty"`
}

type envelope struct {
	// Texts and Numbers are what the markers stand for.
	Texts   map[string]string `json:"texts,omitempty"`
	Numbers map[string]string `json:"numbers,omitempty"`
	// Secrets are further secrets that stored values contain, and Public the
	// longer texts that excuse them. In the clear, those would hint at them.
	Secrets []string `json:"secrets,omitempty"`
	Public  []string `json:"public,omitempty"`
}

// fact is something that a snapshot and its journal need to say only once.
type fact struct {
	kind factKind
	text string
}

type factKind int

const (
	sealedText factKind = iota
	sealedNumber
	sealedSecret
	sealedPublic
	clearPublic
)

// sealer encodes the entries of one snapshot and its journal, with markers in
// place of secrets.
type sealer struct {
	Options
	owner string
	// said holds the facts stored so far, with the marker of each that has one.
	said map[fact]string
	// sawMarker says that some value came with a marker already in it.
	sawMarker bool

	unsent envelope
	public []string

	buffer   bytes.Buffer
	encoding json.Options
}

func newSealer(options Options, owner string, said map[fact]string) *sealer {
	s := &sealer{Options: options, owner: owner, said: said}
	// Going by type seals every tree of a record, wherever it is.
	s.encoding = json.JoinOptions(lenient, json.OmitZeroStructFields(true),
		json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(s.writeMap), json.MarshalToFunc(s.writeMemos), json.MarshalToFunc(s.writeRevision))))
	return s
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// encode returns a line's payload, which is valid until the next call.
func (s *sealer) encode(value any) ([]byte, error) {
	s.buffer.Reset()
	err := json.MarshalWrite(&s.buffer, value, s.encoding)
	return s.buffer.Bytes(), err
}

func (s *sealer) writeMap(out *jsontext.Encoder, tree Values) error {
	spell := s.hide
	if out.StackDepth() == 2 && strings.HasPrefix(string(out.StackPointer()), "/deployment/") {
		spell = s.fieldKey // the names of secrets, by which they are given again
	}
	return writeObject(out, tree, spell, func(_ string, value any) error { return s.writeValue(out, value) })
}

func writeObject[V any](out *jsontext.Encoder, entries map[string]V, spell func(key string) string, write func(key string, value V) error) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for key, value := range entries {
		if err := out.WriteToken(jsontext.String(spell(key))); err != nil {
			return err
		}
		if err := write(key, value); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

func (s *sealer) writeValue(out *jsontext.Encoder, value any) error {
	switch value := value.(type) {
	case nil:
		return out.WriteToken(jsontext.Null)
	case bool:
		return out.WriteToken(jsontext.Bool(value))
	case string:
		return out.WriteToken(jsontext.String(s.hide(value)))
	case Values:
		return s.writeMap(out, value)
	case []any:
		return writeList(out, value, s.writeValue)
	}
	if text, ok := secret.NumberText(value); ok {
		if secret.IsWhole(text, s.find(text)) {
			return out.WriteToken(jsontext.String(s.marker(fact{sealedNumber, text}, &s.unsent.Numbers)))
		}
		return out.WriteValue(jsontext.Value(text))
	}
	// Any other type becomes a plain tree first, or its secrets would slip by.
	data, err := json.Marshal(value, lenient)
	if err != nil {
		return err
	}
	tree, err := jsontree.Reader{}.Read(jsontext.NewDecoder(bytes.NewBuffer(data), lenient))
	if err != nil {
		return err
	}
	return s.writeValue(out, tree)
}

func writeList(out *jsontext.Encoder, items []any, write func(*jsontext.Encoder, any) error) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for _, item := range items {
		if err := write(out, item); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func (s *sealer) hide(text string) string {
	s.sawMarker = s.sawMarker || secret.IsSealed(text)
	return secret.Replace(text, s.find(text), func(span secret.Span) string {
		hidden := text[span.Start:span.End]
		for _, inner := range span.Secrets {
			if inner != hidden {
				s.say(fact{sealedSecret, inner}, &s.unsent.Secrets)
			}
		}
		return s.marker(fact{sealedText, hidden}, &s.unsent.Texts)
	})
}

// find returns the spans to hide, and notes the public texts that mattered.
func (s *sealer) find(text string) []secret.Span {
	spans, excuses := s.Secrets.Find(text)
	for _, excuse := range excuses {
		if excuse.Public == excuse.Secret {
			s.say(fact{clearPublic, excuse.Public}, &s.public)
		} else {
			s.say(fact{sealedPublic, excuse.Public}, &s.unsent.Public)
		}
	}
	return spans
}

func (s *sealer) say(f fact, unsent *[]string) {
	if _, said := s.said[f]; !said {
		s.said[f] = ""
		*unsent = append(*unsent, f.text)
	}
}

func (s *sealer) marker(f fact, unsent *map[string]string) string {
	marker, said := s.said[f]
	if !said {
		marker = secret.NewMarker()
		s.said[f] = marker
		if *unsent == nil {
			*unsent = map[string]string{}
		}
		(*unsent)[marker] = f.text
	}
	return marker
}

// writeSeal writes what is new since the last call, if anything, along with
// blobs that are carried forward unread.
func (s *sealer) writeSeal(out *lineWriter, carried [][]byte) error {
	line, unsent := seal{Public: s.public}, s.unsent
	s.public, s.unsent = nil, envelope{}
	line.Blobs = append(line.Blobs, carried...)
	if len(unsent.Texts)+len(unsent.Numbers)+len(unsent.Secrets)+len(unsent.Public) > 0 {
		plain, err := json.Marshal(unsent, lenient)
		if err != nil {
			return err
		}
		blob, owner, err := s.Keys.encrypt(plain, s.owner)
		if err != nil {
			return fmt.Errorf("seal its secrets: %w", err)
		}
		s.owner, line.Blobs = owner, append(line.Blobs, blob)
	}
	if len(line.Blobs) > 0 {
		line.Owner = s.owner
	} else if len(line.Public) == 0 {
		return nil
	}
	return out.writeJSON(kindSeal, line)
}

// writeFile writes a whole file. If a value still has a marker, the blobs that no key opened go with it.
func (s *sealer) writeFile(out *lineWriter, h header, lines iter.Seq2[string, any], unread [][]byte) error {
	if err := out.writeJSON(kindHeader, h); err != nil {
		return err
	}
	for kind, value := range lines {
		payload, err := s.encode(value)
		if err == nil {
			err = out.write(kind, payload)
		}
		if err != nil {
			return err
		}
	}
	if !s.sawMarker {
		unread = nil
	}
	if err := s.writeSeal(out, unread); err != nil {
		return err
	}
	return out.writeJSON(kindEnd, true)
}
