"""Run by Blender: blender -b -P in_blender.py -- FILE.glb OUT.json SECONDS...

Writes every 50th vertex of each mesh that has shape keys, in glTF's axes, and a picture for each time.
"""

import json
import sys

import bpy
import numpy as np
from mathutils import Matrix

np.bool = bool  # the importer of Debian 12's Blender is older than its NumPy
source, out, *times = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
bpy.ops.import_scene.gltf(filepath=source, merge_vertices=False)
meshes = [each for each in scene.objects if each.type == "MESH" and each.data.shape_keys]
tongue = next(each for each in meshes if each.name.endswith("tongue"))

scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
sun.data.energy, scene.camera.data.lens, scene.camera.data.clip_start = 3, 90, 0.01
view = Matrix.Rotation(0.25, 4, "Z") @ Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Translation((0, 0, 0.25))
for each in (scene.camera, sun):
    scene.collection.objects.link(each)
    each.matrix_world = tongue.matrix_world @ view
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 8, False
scene.render.resolution_x = scene.render.resolution_y = 200

found = []
for time in map(float, times):
    frame = time * scene.render.fps
    scene.frame_set(int(frame), subframe=frame % 1)
    graph, points = bpy.context.evaluated_depsgraph_get(), {}
    for mesh in meshes:
        vertices = (mesh.matrix_world @ each.co for each in mesh.evaluated_get(graph).data.vertices[:][::50])
        points[mesh.name.removesuffix(".001")] = [(x, z, -y) for x, y, z in vertices]
    found.append(points)
    scene.render.filepath = f"{out}.{len(found)}.png"
    bpy.ops.render.render(write_still=True)
with open(out, "w") as file:  # noqa: PTH123
    json.dump(found, file)
