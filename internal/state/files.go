package state

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	fileMode   = 0o600
	folderMode = 0o700
	tempPrefix = ".tmp-"
)

func contentOf(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// writeFile shows content at path only once all of it is on the disk. The last
// step, publish, is replaceFile or linkFile.
func writeFile(path string, content func(io.Writer) error, publish func(temp, path string) error) error {
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	buffered := bufio.NewWriterSize(temp, 256<<10)
	if err = content(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return err
	}
	if err := publish(temp.Name(), path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func replaceFile(temp, path string) error {
	return despiteReaders(func() error { return os.Rename(temp, path) })
}

// linkFile leaves an existing file as it is, so that racing runs agree on one.
func linkFile(temp, path string) error {
	if err := os.Link(temp, path); err == nil {
		return nil
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(temp, path) // the file system has no hard links
}

func removeFile(path string) error {
	return despiteReaders(func() error {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// despiteReaders repeats a change that Windows refuses while a reader has the file open.
func despiteReaders(change func() error) error {
	err := change()
	for tries := 0; err != nil && runtime.GOOS == "windows" && tries < 100; tries++ {
		time.Sleep(20 * time.Millisecond)
		err = change()
	}
	return err
}

// makeFolder creates dir and its parents durably.
func makeFolder(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return err
	}
	return syncFolder(parent)
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	// Some shared and virtual file systems cannot sync a folder.
	if err := folder.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
