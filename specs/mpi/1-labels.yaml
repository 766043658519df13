id: "1"
title: Labels and routes
credits: 10

questions:
  - id: 1a
    kind: sequence
    title: The neighbours of a node
    credits: 2
    binary: 5
    any_order: true
    key: hypercube_neighbours(node, 5)
    hint: Flip each bit of the label, one at a time.
  - id: 1b
    title: The length of a shortest route
    credits: 1
    whole: true
    exact: true
    key: hamming_distance(node, target)
    hint: Each link flips one bit. Count the bits in which the labels differ.
  - id: 1c
    kind: sequence
    title: The route, lowest dimension first
    credits: 3
    binary: 5
    key: hypercube_route(node, target)
    hint: Flip the bits that differ from right to left, and list both ends too.
  - id: 1d.links
    title: The links of the large hypercube
    credits: 2
    whole: true
    exact: true
    key: hypercube_links(nodes)
    hint: Each node has one link for each dimension, and each link has two ends.
  - id: 1d.diameter
    title: Its diameter
    credits: 1
    whole: true
    exact: true
    key: log2(nodes)
    hint: The labels that are furthest apart differ in every bit.
  - id: 1d.bisection
    title: Its bisection width
    credits: 1
    whole: true
    exact: true
    key: nodes / 2
    hint: Cut between the labels that start with 0 and those that start with 1.

mistakes:
  - code: nodes-for-links
    says: A route's length counts its links, which are one fewer than its nodes.
    gives:
      1b: key + 1
  - code: highest-dimension-first
    says: Dimension 0 is the rightmost bit, and the route takes it first.
    gives:
      1c: reversed(hypercube_route(target, node))
  - code: links-counted-twice
    says: A link belongs to two nodes, and counts once.
    gives:
      1d.links: 2 * key
      1d.bisection: 2 * key
  - code: diameter-of-a-ring
    says: That is the diameter of a ring. On a hypercube, one link mends one bit.
    gives:
      1d.diameter: nodes / 2
