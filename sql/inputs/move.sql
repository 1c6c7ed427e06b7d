-- Notes the new places of files that have moved.
UPDATE store.inputs i SET origin = o.now FROM offered o WHERE o.id = i.id
