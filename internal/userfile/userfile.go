// Package userfile reads the files that users name, with one size limit and one
// decoder. Its errors leave out the path, which may be a misplaced secret.
package userfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds a file that is held in memory. Parsing YAML can take over 200
// times as much. docs/language.md states it.
const MaxSize = 8 << 20

// ErrTooLarge reports a file of more than MaxSize bytes, or one that never ends.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB; check that it is the right file, or make it smaller", MaxSize>>20)

// ReadText returns a text file as UTF-8.
func ReadText(path string) ([]byte, error) {
	data, err := Read(path)
	return Decode(data), err
}

// Decode turns text into UTF-8 by its byte order mark. Without one it stays as it is.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 is replaced, not refused
	return text
}

// Read returns a file's bytes. It refuses a pipe, since most files are read
// once to plan and again to apply; see [ReadOnce].
func Read(path string) ([]byte, error) {
	if isPipe(path) {
		return nil, errors.New("it is a pipe, and must be read more than once; save its content in a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll reads a stream up to the limit.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return data, nil
}

// Open opens a file of any size for streaming. It refuses what may never end.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is a folder, a device or a pipe; name a regular file")
	}
	file, err := os.Open(path)
	return file, withoutPath(err)
}

// Copy streams a file to w.
func Copy(w io.Writer, path string) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return withoutPath(err)
}

func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
