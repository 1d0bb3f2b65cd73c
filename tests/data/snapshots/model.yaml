parameters: {beta: 0.3}
states: [s, i]
ageing: {age: 4}
transmissions: [{from: s, to: i, probability: beta}]
transitions: [{from: i, to: s, stay: 8, shape: 2}]
departures: [{probability: age / 1000}]
arrivals: [{probability: 0.03, set: {age: 20}}]
initial: {i.num: 6}
