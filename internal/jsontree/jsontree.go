// Package jsontree reads JSON into trees of nil, bool, int64, float64, string,
// []any and map[string]any. Unlike encoding/json it keeps whole numbers whole,
// and it shares the strings that recur, of which API objects mostly consist.
// It also walks and rewrites such trees.
package jsontree

import (
	"bytes"
	"errors"
	"hash/maphash"
	"math"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// Reader reads trees. The zero value reads them as they are written.
type Reader struct {
	// Text, if set, gives what a string stands for, or nil if for itself.
	Text func(text string) (any, error)
	// Key, if set, gives what a key stands for.
	Key func(key string) string
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Parse reads one document.
func Parse(document []byte) (any, error) {
	in := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(in)
	in.Reset(bytes.NewBuffer(document), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	tree, err := Reader{}.Read(in)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(document[in.InputOffset():])) > 0 {
		return nil, errors.New("there is text after the JSON value")
	}
	return tree, nil
}

// Read reads the next value.
func (r Reader) Read(in *jsontext.Decoder) (any, error) {
	switch in.PeekKind() {
	case '{':
		return r.readObject(in)
	case '[':
		return r.readList(in)
	}
	raw, err := in.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw.Kind() {
	case '"':
		text := shared(raw)
		if r.Text != nil {
			if meaning, err := r.Text(text.(string)); meaning != nil || err != nil {
				return meaning, err
			}
		}
		return text, nil
	case '0':
		return Number(string(raw))
	case 'n':
		return nil, nil
	default:
		return raw.Kind() == 't', nil
	}
}

func (r Reader) readList(in *jsontext.Decoder) (any, error) {
	list := []any{}
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != ']' {
		var item any
		item, err = r.Read(in)
		list = append(list, item)
	}
	return list, closing(in, err)
}

func (r Reader) readObject(in *jsontext.Decoder) (any, error) {
	// Gathering the members first lets the map be made at its final size.
	type member struct {
		key   string
		value any
	}
	members := make([]member, 0, 32)
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != '}' {
		var (
			raw jsontext.Value
			m   member
		)
		if raw, err = in.ReadValue(); err != nil {
			break
		}
		if m.key = shared(raw).(string); r.Key != nil {
			m.key = r.Key(m.key)
		}
		m.value, err = r.Read(in)
		members = append(members, m)
	}
	object := make(map[string]any, len(members))
	for _, m := range members {
		object[m.key] = m.value
	}
	return object, closing(in, err)
}

func closing(in *jsontext.Decoder, err error) error {
	if err == nil {
		_, err = in.ReadToken()
	}
	return err
}

// Number reads a JSON number, as an int64 if it is whole and fits one.
func Number(text string) (any, error) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		return int64(number), err
	}
	return number, err
}

const maxSharedLength = 256

// recent holds the last string read for each hash, boxed, since boxing allocates too.
var (
	recent [4096]atomic.Pointer[any]
	seed   = maphash.MakeSeed()
)

// shared returns the text of a valid JSON string.
func shared(quoted jsontext.Value) any {
	text := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		text, _ = jsontext.AppendUnquote(nil, quoted) // it repairs bad UTF-8, which is all that can be wrong
	}
	if len(text) > maxSharedLength {
		return string(text)
	}
	slot := &recent[maphash.Bytes(seed, text)%uint64(len(recent))]
	if known := slot.Load(); known != nil && (*known).(string) == string(text) {
		return *known
	}
	var boxed any = string(text)
	slot.Store(&boxed)
	return boxed
}
