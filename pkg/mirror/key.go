package mirror

// Key is something that objects provide, and that a rule can ask for without
// knowing their names. Its parts stay apart, so no two keys run together.
type Key struct {
	Kind, Namespace, Name string
}

// keyMap is a map[Key]V that takes less memory: it stores a kind and a namespace once for all of their names.
type keyMap[V any] map[keyPrefix]map[string]V

type keyPrefix struct{ kind, namespace string }

func (k Key) prefix() keyPrefix { return keyPrefix{k.Kind, k.Namespace} }

func (m keyMap[V]) get(key Key) (value V, exists bool) {
	value, exists = m[key.prefix()][key.Name]
	return value, exists
}

func (m keyMap[V]) set(key Key, value V) {
	names := m[key.prefix()]
	if names == nil {
		names = map[string]V{}
		m[key.prefix()] = names
	}
	names[key.Name] = value
}

func (m keyMap[V]) delete(key Key) {
	names := m[key.prefix()]
	delete(names, key.Name)
	if len(names) == 0 {
		delete(m, key.prefix())
	}
}

func (m keyMap[V]) keys() (keys []Key) {
	for prefix, names := range m {
		for name := range names {
			keys = append(keys, Key{prefix.kind, prefix.namespace, name})
		}
	}
	return keys
}
