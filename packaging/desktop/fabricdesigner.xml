<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fabricdesigner">
    <comment>Fabric Designer design</comment>
    <sub-class-of type="application/json"/>
    <icon name="fabricdesigner"/>
    <glob pattern="*.fabric"/>
  </mime-type>
</mime-info>
