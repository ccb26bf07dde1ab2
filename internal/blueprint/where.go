package blueprint

// Where returns the position of a property or, failing that, of an operation
// input of that name, as deep along path as the source goes; else the node's.
func (n *Node) Where(path ...string) Position {
	return where(n.source, n.Pos, path, "interfaces")
}

// Where is like [Node.Where], for a relationship.
func (r *Relationship) Where(path ...string) Position {
	return where(r.source, r.Pos, path, "source_interfaces", "target_interfaces")
}

func where(template *element, fallback Position, path []string, sections ...string) Position {
	if pos, found := template.get("properties").locate(path); found {
		return pos
	}
	for _, section := range sections {
		for _, group := range template.get(section).entries() {
			for _, operation := range group.value.entries() {
				if pos, found := operation.value.get("inputs").locate(path); found {
					return pos
				}
			}
		}
	}
	return fallback
}
