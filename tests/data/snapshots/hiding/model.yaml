parameters: {age: 0.3}
states: [s, i]
transmissions: [{from: s, to: i, probability: age}]
initial: {i.num: 3}
