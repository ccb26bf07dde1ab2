// Command gen condenses the discovery documents in google.golang.org/api into the table that package apispec embeds.
// It is a zip archive with a text file for each document, so `unzip -p table.zip redis.v1` shows one.
package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"log"
	"os"
)

func main() {
	table, err := generate()
	if err == nil {
		err = os.WriteFile("table.zip", table, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() ([]byte, error) {
	documents, err := readDocuments()
	if err != nil {
		return nil, err
	}
	var table bytes.Buffer
	archive := zip.NewWriter(&table)
	for _, d := range documents {
		header := &zip.FileHeader{Name: d.Name + "." + d.Version, Method: zip.Deflate}
		if d.Name == "compute" { // nearly every run reads it
			header.Method = zip.Store
		}
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(condense(d))
		}
		if err != nil {
			return nil, fmt.Errorf("write %s: %w", header.Name, err)
		}
	}
	err = archive.Close()
	return table.Bytes(), err
}
