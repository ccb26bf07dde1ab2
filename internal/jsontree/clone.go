package jsontree

// Clone copies a tree's maps and lists at every depth. A copy of one is never nil.
func Clone[T any](tree T) T {
	switch branch := any(tree).(type) {
	case map[string]any:
		copied := make(map[string]any, len(branch))
		for key, item := range branch {
			copied[key] = Clone(item)
		}
		return any(copied).(T)
	case []any:
		copied := make([]any, len(branch))
		for i, item := range branch {
			copied[i] = Clone(item)
		}
		return any(copied).(T)
	}
	return tree
}
