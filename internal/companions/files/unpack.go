package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const maxUnpacked = 4 << 30

// Unpack extracts a zip or tar archive into dir, and nowhere else.
func Unpack(archive []byte, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	into := &unpacker{root: root, room: maxUnpacked}
	var stream io.Reader = bytes.NewReader(archive)
	switch {
	case bytes.HasPrefix(archive, []byte("PK")):
		return into.zip(archive)
	case bytes.HasPrefix(archive, []byte("BZh")):
		stream = bzip2.NewReader(stream)
	case bytes.HasPrefix(archive, []byte{0x1f, 0x8b}):
		if stream, err = gzip.NewReader(stream); err != nil {
			return err
		}
	}
	return into.tar(tar.NewReader(stream))
}

type unpacker struct {
	root *os.Root
	room int64
}

func (u *unpacker) zip(archive []byte) error {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	for _, file := range reader.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(file.Name, file.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(reader *tar.Reader) error {
	for {
		header, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("it is not a whole zip or tar archive: %w", err)
		case header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeLink:
			err = u.root.Link(header.Linkname, header.Name)
		case header.Typeflag == tar.TypeSymlink:
			err = u.add(header.Name, fs.ModeSymlink, bytes.NewBufferString(header.Linkname))
		default:
			err = u.add(header.Name, header.FileInfo().Mode(), reader)
		}
		if err != nil {
			return err
		}
	}
}

// add writes one entry. The content of a symbolic link is its target.
func (u *unpacker) add(name string, mode fs.FileMode, content io.Reader) error {
	if name = filepath.Clean(name); !filepath.IsLocal(name) {
		return fmt.Errorf("its entry %s leads out of the archive", name)
	}
	if mode.IsDir() {
		return u.root.MkdirAll(name, 0o755)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 4096))
		if err != nil || filepath.IsAbs(string(target)) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), string(target))) {
			return fmt.Errorf("its link %s leads out of the archive", name)
		}
		return u.root.Symlink(string(target), name)
	}
	file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode.Perm()|0o600)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, u.room+1))
	if u.room -= written; u.room < 0 {
		err = errors.New("it unpacks to more than 4 GiB")
	}
	return errors.Join(err, file.Close())
}
