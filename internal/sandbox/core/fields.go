package core

import (
	"cmp"
	"slices"
	"strings"
)

// selectFields applies the fields parameter, such as "items(name,tags/items),nextPageToken".
func selectFields(value any, selector string) any {
	if list, ok := value.([]any); ok {
		for i, item := range list {
			list[i] = selectFields(item, selector)
		}
		return list
	}
	whole := AsObject(value)
	if whole == nil || selector == "" {
		return value
	}
	wanted := map[string][]string{}
	for _, term := range splitSelector(selector) {
		name, inner := term, ""
		if i := strings.IndexAny(term, "/.("); i >= 0 {
			if name, inner = term[:i], term[i+1:]; term[i] == '(' {
				inner = strings.TrimSuffix(inner, ")")
			}
		}
		wanted[name] = append(wanted[name], cmp.Or(inner, "*"))
	}
	part := Object{}
	for name, member := range whole {
		if inner := slices.Concat(wanted[name], wanted["*"]); len(inner) > 0 {
			part[name] = selectFields(member, strings.Join(inner, ","))
		}
	}
	return part
}

func splitSelector(selector string) (terms []string) {
	depth, start := 0, 0
	for i, r := range selector + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			terms, start = append(terms, strings.TrimSpace(selector[start:i])), i+1
		}
	}
	return terms
}
