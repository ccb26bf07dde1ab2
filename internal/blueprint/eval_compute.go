package blueprint

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

func (r *evaluation) concat(arguments []any) (any, error) {
	var out strings.Builder
	for _, argument := range arguments {
		text := pythonText(argument)
		if err := r.spend(weigh(text)); err != nil {
			return nil, err
		}
		out.WriteString(text)
		if _, isText := argument.(string); !isText {
			jsontree.EachLeaf(argument, r.hideAsWritten)
		}
	}
	return out.String(), nil
}

// hideAsWritten hides a secret in the spelling that Python gives it in a list or a map.
func (r *evaluation) hideAsWritten(leaf any) {
	switch leaf := leaf.(type) {
	case string:
		if quoted := pythonQuote(leaf); len(quoted) > len(leaf)+2 && r.holdsSecret(leaf) {
			r.markSecret(quoted[1 : len(quoted)-1])
		}
	case float64:
		if text, _ := secret.NumberText(leaf); r.holdsSecret(text) {
			r.markSecret(pythonFloat(leaf))
		}
	}
}

func merge(arguments []any) (any, error) {
	merged := map[string]any{}
	var pending any
	for i, argument := range arguments {
		entries, isMap := argument.(map[string]any)
		switch {
		case isPending(argument):
			pending = stronger(pending, argument)
		case !isMap && argument != nil:
			return nil, fmt.Errorf("%w, but item %d is %s", misuse("merge"), i+1, describe(argument))
		}
		maps.Copy(merged, entries)
	}
	if pending != nil {
		return stronger(pending, pendingIn(merged)), nil
	}
	return merged, nil
}

// textArguments reads the first count arguments as texts, and any other as a number.
func textArguments(name string, arguments []any, count int) (texts []string, number int, err error) {
	for i, argument := range arguments[:count] {
		switch argument.(type) {
		case nil, []any, map[string]any:
			return nil, 0, fmt.Errorf("%w, but argument %d is %s", misuse(name), i+1, describe(argument))
		}
		texts = append(texts, pythonText(argument))
	}
	if len(arguments) == count {
		return texts, -1, nil
	}
	number, ok := asInteger(arguments[count])
	if !ok {
		return nil, 0, fmt.Errorf("%w, but the last argument is not an integer", misuse(name))
	}
	return texts, number, nil
}

func stringFind(arguments []any) (any, error) {
	texts, _, err := textArguments("string_find", arguments, 2)
	if err != nil {
		return nil, err
	}
	before, _, found := strings.Cut(texts[0], texts[1])
	if !found {
		return int64(-1), nil
	}
	return int64(utf8.RuneCountInString(before)), nil
}

// deriveText runs the string functions whose result shows some of their text.
func (r *evaluation) deriveText(name string, arguments []any) (any, error) {
	texts, number, err := textArguments(name, arguments, functions[name].least)
	if err != nil {
		return nil, err
	}
	switch name {
	case "string_lower":
		return strings.ToLower(texts[0]), nil
	case "string_upper":
		return strings.ToUpper(texts[0]), nil
	case "string_replace":
		if err := r.spend(strings.Count(texts[0], texts[1]) * weigh(texts[2])); err != nil {
			return nil, err
		}
		return strings.Replace(texts[0], texts[1], texts[2], number), nil
	}
	if texts[1] == "" {
		return nil, errors.New("string_split needs a separator that is not empty")
	}
	if err := r.spend(strings.Count(texts[0], texts[1])); err != nil {
		return nil, err
	}
	parts := anyList(strings.Split(texts[0], texts[1]))
	if len(arguments) == 2 {
		return parts, nil
	}
	part, found := step(parts, number)
	if !found {
		return nil, fmt.Errorf("string_split: the text has %d parts, so none has index %d", len(parts), number)
	}
	return part, nil
}
