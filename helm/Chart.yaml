apiVersion: v2
name: dewpoint
description: Keeps a tiny training graph fresh for a large, changing, heterogeneous one
version: 0.1.0
appVersion: 0.1.0
