"""One link, as each of the tools prints it."""

import json

LLDP = {
    "blocks": "LLDP neighbors:\n---\nInterface:    swp1, via: LLDP, RID: 4\n"
    "  Chassis:\n    ChassisID:    mac 02:00:00:00:00:01\n"
    "    SysName:      gpu01.lab.net\n"
    "  Port:\n    PortID:       mac 02:00:00:00:00:02\n    PortDescr:    ens1\n---\n",
    "keyvalue": "lldp.swp1.via=LLDP\nlldp.swp1.chassis.name=gpu01\nlldp.swp1.port.ifname=ens1\n",
    "json0": json.dumps(
        {
            "lldp": [
                {
                    "interface": [
                        {
                            "name": "swp1",
                            "chassis": [{"name": [{"value": "gpu01"}]}],
                            "port": [{"id": [{"value": "ens1"}]}],
                        }
                    ]
                }
            ]
        }
    ),
    "nvue": "Interface  Speed  Type  Remote Host  Remote Port\n"
    "---------  -----  ----  -----------  -----------\n"
    "swp1       400G   swp   gpu01        ens1\n",
    "nvue-json": json.dumps(
        {
            "swp1": {
                "lldp": {
                    "neighbor": {
                        "x": {"chassis": {"system-name": "gpu01"}, "port": {"name": "ens1"}}
                    }
                }
            }
        }
    ),
}


_SWITCH = "MF0;leaf01:MQM9700/U1"
_UP = "==( 4X 106.25 Gbps Active/  LinkUp)==>"
SUBNET = {
    "ibnetdiscover": f'Switch\t65 "S-00a1"\t\t# "{_SWITCH}" enhanced port 0 lid 1 lmc 0\n'
    '[3]\t"H-00b1"[1](b1) \t\t# "gpu01 mlx5_0" lid 2 4xNDR\n\n'
    'Ca\t1 "H-00b1"\t\t# "gpu01 mlx5_0"\n'
    f'[1](b1) \t"S-00a1"[3]\t\t# lid 2 lmc 0 "{_SWITCH}" lid 1 4xNDR\n\n',
    "ibnetdiscover -p": f"SW 1 3 0x00a1 4x NDR - CA 2 1 0x00b1 ( '{_SWITCH}' - 'gpu01 mlx5_0' )\n"
    f"SW 1 4 0x00a1 4x SDR '{_SWITCH}'\n",
    "iblinkinfo": f'CA: gpu01 mlx5_0:\n  0x00b1  2  1[  ] {_UP}  1  3[  ] "{_SWITCH}" ( )\n'
    f'Switch: 0x00a1 {_SWITCH}:\n  1  3[  ] {_UP}  2  1[  ] "gpu01 mlx5_0" ( )\n',
    "iblinkinfo -l": f'0x00a1 "{_SWITCH}" 1 3[  ] {_UP} 0x00b1 2 1[  ] "gpu01 mlx5_0" ( )\n',
}
