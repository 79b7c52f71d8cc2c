"""Speech for other people's heads: visemes, blendshape weights, and our tongue inside their glTF file."""
