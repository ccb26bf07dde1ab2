package gce

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// Tags makes texts fit to be network tags.
func Tags(texts []string) []string {
	var tags []string
	for _, text := range texts {
		for word := range strings.SplitSeq(text, ",") {
			if word = strings.TrimSpace(word); word != "" {
				tags = Union(tags, lifecycle.Sanitize(word))
			}
		}
	}
	return tags
}

// Union appends the texts that the list lacks.
func Union(list []string, texts ...string) []string {
	for _, text := range texts {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// Without returns the list less some texts.
func Without(list []string, texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(text string) bool { return slices.Contains(texts, text) })
}
